"""What a programme keeps in SQL: the roster, rounds, interviews, food review and exports."""

__all__: list[str] = []
