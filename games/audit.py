"""Checks everything stored against the rules. No message holds a card or a secret: games may be open."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, F, QuerySet, Sum
from django.db.models.functions import Cast

from accounts.models import User
from games.models import Game, LoggedMove, Seat
from games.rules import VARIANTS, IllegalMove, Move, State, UnreadableMove, deal, play, snapshot
from ginricky.lib.batches import in_batches
from ginricky.lib.one_instant import at_one_instant
from ledger.balances import balances_of
from ledger.course import starter_of
from ledger.models import Entry, Payment, Score, Series

BATCH = 100


class Booking(NamedTuple):
    """What an entry says."""

    kind: str
    debtor: int | None
    creditor: int | None
    cents: int
    corrects: int | None = None

    def __str__(self) -> str:
        undoing = f", undoing entry {self.corrects}" if self.corrects else ""
        return f"player {self.debtor} owes player {self.creditor} {self.cents} cents ({self.kind}{undoing})"


def problems(progress: Callable[[int], object] = lambda done: None) -> Iterator[str]:
    """One line for each disagreement. `progress` is told each time that more of `size()` is done."""
    with at_one_instant():
        for rows, check in _parts():
            for batch in in_batches(rows, BATCH):
                yield from check(batch)
                progress(len(batch))


def size() -> dict[str, int]:
    names = ("games", "series", "payments", "players")
    return {name: rows.count() for name, (rows, _) in zip(names, _parts(), strict=True)}


def _parts() -> list[tuple[QuerySet[Any], Callable[[list[Any]], Iterator[str]]]]:
    return [
        (Game.objects.select_related("series__challenger", "series__opponent"), _check_games),
        (Series.objects.all(), _check_series),
        (Payment.objects.all(), _check_payments),
        (User.objects.all(), _check_balances),
    ]


def _grouped(rows: Iterable[Any], field: str) -> defaultdict[int, list[Any]]:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, field)].append(row)
    return groups


def _differences(place: str, **pairs: tuple[object, object]) -> Iterator[str]:
    for name, (stored, right) in pairs.items():
        if stored != right:
            yield f"{place}: {name} is {stored}, but should be {right}."


def _check_games(games: list[Game]) -> Iterator[str]:
    logged = LoggedMove.objects.filter(game__in=games).order_by("game", "number")
    moves = _grouped(logged.values_list("game_id", "number", "seat", "text", named=True), "game_id")
    seats = _grouped(Seat.objects.filter(game__in=games).order_by("index"), "game_id")
    nearby = Score.objects.filter(
        series__in={game.series_id for game in games}, number__in={game.number for game in games}
    )
    scores = _grouped(nearby.order_by("pk"), "series_id")
    for game in games:
        place = f"Game {game.pk} (number {game.number} of series {game.series_id})"
        if game.variant not in VARIANTS or game.variant != game.series.variant or not game.series.opponent:
            yield f"{place}: its variant or its players do not fit its series."
            continue
        state = _replayed(game, moves[game.pk])
        if isinstance(state, str):
            yield f"{place}: {state}."
            continue
        chain = [score for score in scores[game.series_id] if score.number == game.number]
        yield from _check_position(place, game, state, len(moves[game.pk]))
        yield from _check_players(place, game, state, seats[game.pk], chain)


def _replayed(game: Game, moves: list[Any]) -> State | str:
    """The state after the moves, or what stops them."""
    state = deal(VARIANTS[game.variant], bytes(game.secret))
    for number, move in enumerate(moves, 1):
        if move.number != number:
            return f"move {number} is missing"
        if move.seat not in (0, 1):
            return f"move {number} is by neither seat"
        try:
            state = play(state, move.seat, Move.parse(move.text))
        except (IllegalMove, UnreadableMove):
            return f"move {number} is not legal after the deal and the moves before it"
    return state


def _check_position(place: str, game: Game, state: State, moves: int) -> Iterator[str]:
    stored = game.snapshot if isinstance(game.snapshot, dict) else {}
    if wrong := [part for part, value in snapshot.dump(state).items() if stored.get(part, ...) != value]:
        yield f"{place}: its snapshot differs from the replay in {', '.join(wrong)}."
    yield from _differences(
        place,
        version=(game.version, moves),
        to_move=(game.to_move, state.to_move),
        ended=(bool(game.ended_at), bool(state.outcome)),
    )


def _check_players(
    place: str, game: Game, state: State, seats: list[Seat], chain: list[Score]
) -> Iterator[str]:
    starter = starter_of(game.series, game.number)
    ids = (starter.pk, game.series.other(starter).pk)
    outcome = state.outcome
    seated = [(seat.index, seat.player_id, seat.opponent_id) for seat in seats]
    if seated != [(0, *ids), (1, *ids[::-1])]:
        yield f"{place}: its seats should hold players {ids[0]} and {ids[1]}, in that order."
    if any((seat.stage == Seat.Stage.PLAYING) == bool(outcome) for seat in seats):
        yield f"{place}: a seat is marked as {'still playing' if outcome else 'finished'}."
    if bool(chain) != bool(outcome):
        yield f"{place}: it is {'over, but has no' if outcome else 'open, but has a'} score."
    elif outcome:
        yield from _differences(
            f"{place}, score {chain[0].pk}",
            winner=(chain[0].winner_id, None if outcome.winner is None else ids[outcome.winner]),
            points=(chain[0].points, sum(outcome.points)),
        )
    yield from _differences(place, score=(game.score_id, chain[-1].pk if chain else None))


def _check_series(batch: list[Series]) -> Iterator[str]:
    dealt = Game.objects.filter(series__in=batch).order_by("number")
    games = _grouped(dealt.values_list("series_id", "number", "ended_at", named=True), "series_id")
    scores = _grouped(Score.objects.filter(series__in=batch).order_by("pk"), "series_id")
    entries = _grouped(Entry.objects.filter(score__series__in=batch).order_by("pk"), "score_id")
    for series in batch:
        totals: Counter[int | None] = Counter()
        chains = _grouped(scores[series.pk], "number")
        for chain in chains.values():
            totals[chain[-1].loser_id] += chain[-1].points
            yield from _check_chain(series, chain, entries)
        place, own = f"Series {series.pk}", games[series.pk]
        if [game.number for game in own] != list(range(1, len(own) + 1)):
            yield f"{place}: its games are not numbered from 1 without a gap."
        for number in sorted(chains.keys() - {game.number for game in own}):
            yield f"{place}: game {number} has a score, but was never dealt."
        still_open = sum(not game.ended_at for game in own)
        if (series.status == Series.Status.ACTIVE) != bool(still_open):
            yield f"{place}: it is {series.status}, with {still_open} open games."
        if series.status == Series.Status.VOIDED and any(totals.values()):
            yield f"{place}: it is voided, but some of its games still count."
        yield from _differences(
            place,
            dealt=(series.dealt, len(own)),
            finished=(series.finished, len(own) - still_open),
            challenger_total=(series.challenger_total, totals[series.challenger_id]),
            opponent_total=(series.opponent_total, totals[series.opponent_id]),
            winner=(series.winner_id, _winner(series, totals)),
        )


def _winner(series: Series, totals: Counter[int | None]) -> int | None:
    first, second = series.challenger_id, series.opponent_id
    if series.status != Series.Status.ENDED:
        return None
    if series.stop == Series.Stop.RESIGNED:
        return second if series.stopped_by_id == first else first
    return None if totals[first] == totals[second] else min(first, second, key=totals.__getitem__)


def _check_chain(series: Series, chain: list[Score], entries: dict[int, list[Entry]]) -> Iterator[str]:
    """Each score after the first undoes the entry of the one before it, then books its own."""
    for before, score in zip([None, *chain], chain, strict=False):
        place = f"Score {score.pk} (game {score.number} of series {series.pk})"
        yield from _differences(place, corrects=(score.corrects_id, before and before.pk))
        if before and not (score.made_by_id and score.reason):
            yield f"{place}: a correction must say who made it and why."
        if score.loser_id and {score.winner_id, score.loser_id} != {series.challenger_id, series.opponent_id}:
            yield f"{place}: it names someone who is not in the series."
        due = _reversals(entries[before.pk]) if before else []
        if cents := score.points * series.cents_per_point:
            kind = Entry.Kind.CORRECTION if before else Entry.Kind.GAME
            due.append(Booking(kind.value, score.loser_id, score.winner_id, cents))
        yield from _check_entries(place, entries[score.pk], due)


def _reversals(entries: list[Entry]) -> list[Booking]:
    return [
        Booking(Entry.Kind.CORRECTION.value, entry.creditor_id, entry.debtor_id, entry.cents, entry.pk)
        for entry in entries
        if not entry.corrects_id
    ]


def _check_entries(place: str, entries: list[Entry], due: list[Booking]) -> Iterator[str]:
    for entry in entries:
        booked = Booking(entry.kind, entry.debtor_id, entry.creditor_id, entry.cents, entry.corrects_id)
        if booked in due:
            due.remove(booked)
        else:
            yield f"{place}: nothing accounts for entry {entry.pk}, by which {booked}."
    for booking in due:
        yield f"{place}: an entry is missing, by which {booking}."


def _check_payments(payments: list[Payment]) -> Iterator[str]:
    entries = _grouped(Entry.objects.filter(payment__in=payments).order_by("pk"), "payment_id")
    for payment in payments:
        due = []
        if payment.status in (Payment.Status.CONFIRMED, Payment.Status.REVERSED):
            due = [Booking(Entry.Kind.PAYMENT.value, payment.receiver_id, payment.payer_id, payment.cents)]
        if payment.status == Payment.Status.REVERSED:
            due += _reversals(entries[payment.pk])
        yield from _check_entries(f"Payment {payment.pk} ({payment.status})", entries[payment.pk], due)


def _check_balances(players: list[User]) -> Iterator[str]:
    """What the site shows, from entries, against the series' totals and the confirmed payments."""
    challenger_won = Sum(
        (F("opponent_total") - F("challenger_total")) * Cast("cents_per_point", BigIntegerField())
    )
    staked = Series.objects.filter(cents_per_point__gt=0)
    paid = Payment.objects.filter(status=Payment.Status.CONFIRMED)
    due: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for rows, sides, total in (
        (staked, ("challenger", "opponent"), challenger_won),
        (paid, ("payer", "receiver"), Sum("cents")),
    ):
        for sign, (own, other) in ((1, sides), (-1, sides[::-1])):
            sums = rows.filter(**{f"{own}__in": players}).values_list(own, other).annotate(total=total)
            for player_id, other_id, cents in sums:
                due[player_id][other_id] += sign * int(cents)
    for player in players:
        shown = Counter({balance.opponent.pk: balance.cents for balance in balances_of(player)})
        for other_id in shown.keys() | due[player.pk].keys():
            place = f"Balance of {player} (player {player.pk}) with player {other_id}"
            yield from _differences(place, cents=(shown[other_id], due[player.pk][other_id]))
