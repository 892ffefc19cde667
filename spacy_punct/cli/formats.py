"""`spacy-punct formats`"""


def formats() -> None:
    """List the formats that `restore` reads, by their names for --from."""
    from ..formats import registry
    from ..formats.json_layout import JsonLayout

    rows = [("NAME", "EXTENSIONS", "WHAT IT IS")]
    for name, format in sorted(registry.formats().items()):
        usual = ".json" if isinstance(format, JsonLayout) else ".txt"
        rows.append((name, " ".join(format.extensions) or usual, format.description))
    rows.append((registry.ANY_JSON, ".json", "Whichever of the JSON layouts a file has"))
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    for name, extensions, description in rows:
        print(f"{name:{widths[0]}}  {extensions:{widths[1]}}  {description}")
