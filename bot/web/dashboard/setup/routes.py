"""All of the set-up's routes."""

from bot.web.dashboard.setup import connecting, describing, launching, practising, uploading

ROUTERS = (connecting.router, describing.router, launching.router, practising.router, uploading.router)
