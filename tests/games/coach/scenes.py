"""Short games with mistakes in them, and results with figures that a test chooses."""

from games.coach import queue
from games.coach.models import Analysis
from games.coach.storing import store
from games.models import Game
from tests.support import move, open_games, seated, start_series

HTMX = {"HX-Request": "true"}


def careless_game(ann, bob, variant="ricky", moves=12, **terms):
    """Returns a game in which both always threw a melded card or their lowest, until Ann resigned."""
    game = open_games(start_series(ann, bob, variant, **terms))[0]
    while game.version < moves and not game.ended_at:
        player = seated(game)[game.to_move]
        table = move(game, player, "stock")
        cards = table.reading.melds[0].cards if table.reading.melds else table.view.hand
        move(game, player, f"discard {min(cards, key=lambda card: 'A23456789TJQK'.index(card[0]))}")
    if not game.ended_at:
        move(game, ann, "resign")
    return game


def work_off():
    while not queue.QUEUE.run_next():
        pass


def analysed(game):
    queue.analysis_of(game)
    work_off()
    return Analysis.objects.get(game=game)


def with_figures(game, player, *, luck, mistakes=(), slips=0, theirs=0, kind="high_cards"):
    """Stores an analysis that says this of the player, in the variant's own unit."""
    game = Game.objects.get(pk=game.pk)
    seat, points = seated(game).index(player), game.load_state().outcome.points
    in_deals = bool(game.series.deals)
    result = (points[1] - points[0]) / (2 if in_deals else 1)

    def by_seat(own, other):
        return [other, own] if seat else [own, other]

    figures = {
        "unit": "chance" if in_deals else "points",
        "result": [result, -result],
        "luck": by_seat(luck, -luck),
        "given_away": by_seat(sum(mistakes) + slips, theirs),
        "deal_luck": [0, 0],
        "opening": 0,
        "moves": [[seat, "stock", 0, 0, cost] for cost in mistakes],
    }
    remarks = [
        {"number": number, "better": "pile", "kind": kind, "words": ""}
        for number, _ in enumerate(mistakes, 1)
    ]
    Analysis.objects.get_or_create(game=game)
    store(game, {"version": "test", "figures": figures, "remarks": remarks})
    return game
