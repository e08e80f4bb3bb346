def report(what: str, value: float, unit: str = "", *, most: float | None = None) -> None:
    verdict = "" if most is None else f"{'meets' if value <= most else 'MISSES'} the target of {most:g}"
    print(f"{what:62}{value:10.2f} {unit:4} {verdict}".rstrip(), flush=True)
