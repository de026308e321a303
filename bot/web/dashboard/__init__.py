"""The pages on which a programme follows its study and reviews foods. docs/fieldwork.md describes them."""
