"""The fewest transfers, the slow and obvious way. The soak and the tests hold nettings to it."""


def by_brute_force(sums: list[int]) -> int:
    """Returns how many transfers settle these sums, by passing the first to each who could take it."""
    if not (sums := [cents for cents in sums if cents]):
        return 0
    first, *rest = sums
    return 1 + min(
        by_brute_force([*rest[:place], cents + first, *rest[place + 1 :]])
        for place, cents in enumerate(rest)
        if cents * first < 0
    )
