"""What a user can say about a file where recognising it by itself is not enough."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ColumnChoice:
    """Overrides. Column names match whatever their letter case and punctuation."""

    id: str | None = None
    text: tuple[str, ...] = ()
    """The columns that describe a part, in place of every one that would be recognised."""
    label: tuple[str, ...] = ()
    """One column of paths, or one column per level from the top down."""
    mpn: str | None = None
    manufacturer: str | None = None
    header: tuple[str, ...] = ()
    """Names for the columns of a CSV file or sheet that has no header row."""
    sheet: str | None = None
    encoding: str | None = None

    @property
    def named(self) -> tuple[str, ...]:
        """Every column that the user gave a role."""
        names = (self.id, self.mpn, self.manufacturer, *self.text, *self.label)
        return tuple(name for name in names if name)
