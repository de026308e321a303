"""The commands. Each reads its options, calls `operations` and prints.

All of these modules are loaded at every start. So a command imports inside its function whatever is slow to load (the
providers, openpyxl, Jinja, the analysis), and whatever creates metrics, which `serve` must set up first.
"""
