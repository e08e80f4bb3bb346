import doctest
import json
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import games.rules
from games.rules import VARIANTS, IllegalMove, Move, UnreadableMove, deal, play, snapshot, view_of
from games.rules.cards import PACK, parse_cards
from games.rules.engine import Ending, Outcome, Phase
from games.rules.shuffle import shuffled
from tests.support import cases

SECRET = bytes(range(32))
RICKY, RUMMY = VARIANTS["ricky"], VARIANTS["rummy"]


def after(state, *texts):
    for text in texts:
        state = play(state, state.to_move, Move.parse(text))
    return state


def with_hands(first, second="6s 7s 8s 3c 3d 3h Ah"):
    return replace(deal(RICKY, SECRET), hands=(parse_cards(first), parse_cards(second)), stock=("Qc", "4d"))


def pass_turn(state):
    state = after(state, "stock")
    return after(state, f"discard {state.hands[state.to_move][-1]}")


def test_the_example_in_the_docstring():
    assert doctest.testmod(games.rules) == (0, 4)


@pytest.mark.parametrize("case", cases("shuffle"))
def test_the_reference_shuffles_and_how_they_are_dealt(case):
    state = deal(RICKY if case["packs"] == 1 else RUMMY, bytes.fromhex(case["secret"]))
    dealt = [*state.hands[0], *state.hands[1], *state.pile, *filter(None, [state.joker]), *state.stock]
    assert dealt == case["top_first"].split()
    assert len(state.stock) == {1: 37, 2: 76}[case["packs"]]


@pytest.mark.parametrize(
    ("typed", "move"),
    [(" STOCK ", "stock"), ("Discard  10♥", "discard Th"), ("declare tH", "declare Th"), ("claim", "claim")],
)
def test_moves_are_read_as_typed_and_round_trip(typed, move):
    assert str(Move.parse(typed)) == move
    assert Move.parse(move) == Move.parse(typed)


@pytest.mark.parametrize("typed", ["", "fold", "discard", "discard 1h", "discard 7h 8h", "stock 7h", "\0"])
def test_unreadable_moves(typed):
    with pytest.raises(UnreadableMove):
        Move.parse(typed)


@pytest.mark.parametrize(
    ("before", "seat", "move", "cause"),
    [
        ((), 1, "stock", "not your turn"),
        ((), 0, "discard Kd", "Draw a card first"),
        ((), 0, "claim", "It is your turn"),
        (("stock",), 0, "pile", "already drawn"),
        (("stock",), 0, "discard Ah", "do not hold A♥"),
        (("stock",), 0, "declare Kd", "Nothing is declared"),
        (("resign",), 1, "resign", "is over"),
    ],
)
def test_illegal_moves_name_their_cause(before, seat, move, cause):
    with pytest.raises(IllegalMove, match=cause):
        play(after(with_hands("2s 2h 2d 9c Tc Jc Kd"), *before), seat, Move.parse(move))


def test_a_discard_that_leaves_two_melds_wins():
    state = after(with_hands("2s 2h 2d 9c Tc Jc Kd"), "stock")
    assert state.outcome is None
    assert after(state, "discard Kd").outcome == Outcome(Ending.OUT, 0, (0, 10))
    assert after(state, "discard 2s").outcome is None


def test_a_hand_dealt_complete_still_draws_and_may_throw_back_the_piles_card():
    state = replace(with_hands("2s 2h 2d 9c Tc Jc Qc"), pile=("5d",))
    assert state.outcome is None
    assert after(state, "pile", "discard 5d").outcome.winner == 0


def test_resigning_and_losing_on_time_score_the_hand_as_it_stands():
    state = with_hands("2s 2h 2d 9c Tc 5h Kd")
    assert after(state, "resign").outcome == Outcome(Ending.RESIGNED, 1, (37, 0))
    assert play(state, 1, Move.parse("resign")).outcome == Outcome(Ending.RESIGNED, 0, (0, 10))
    assert play(after(state, "stock"), 1, Move.parse("claim")).outcome == Outcome(Ending.CLAIMED, 1, (36, 0))


def test_the_discard_that_finds_the_stock_empty_shuffles_the_rest_of_the_pile():
    state = deal(RICKY, SECRET)
    while len(state.stock) > 1:
        state = pass_turn(state)
    last, pile = state.stock[0], state.pile
    state = pass_turn(state)
    assert (state.pile, state.stock) == ((last,), shuffled(pile, SECRET, 1))


def test_a_game_is_drawn_after_200_turns():
    state = deal(RICKY, SECRET)
    for _ in range(199):
        state = pass_turn(state)
    assert state.outcome is None
    assert pass_turn(state).outcome == Outcome(Ending.DRAWN, None, (0, 0))


def test_throwing_a_twin_does_not_tell_that_the_other_is_held():
    state = replace(deal(RUMMY, SECRET), pile=("Ks",))
    state = replace(state, hands=(("Ks", *state.hands[0][1:]), state.hands[1]))
    assert view_of(after(state, "pile"), 1).opponent_known == ("Ks",)
    assert view_of(after(state, "pile", "discard Ks"), 1).opponent_known == ()


def test_a_state_prints_no_hidden_card():
    state = deal(RICKY, SECRET)
    assert [card for card in PACK if f"'{card}'" in f"{state!r} {view_of(state, 0)!r}"] == list(state.pile)


@settings(max_examples=30)
@given(
    st.sampled_from(list(VARIANTS.values())),
    st.binary(min_size=32, max_size=32),
    st.randoms(use_true_random=True),
)
def test_no_card_is_lost_or_doubled_and_snapshots_round_trip(variant, secret, random):
    state = deal(variant, secret)
    while not state.outcome:
        if state.phase is Phase.DRAW:
            state = after(state, random.choice(["stock", "stock", "pile"]))
        else:
            state = after(state, f"discard {random.choice(state.hands[state.to_move])}")
        cards = [*state.hands[0], *state.hands[1], *state.pile, *state.stock, *filter(None, [state.joker])]
        assert Counter(cards) == Counter(PACK * variant.packs)
        assert Counter(view_of(state, 0).opponent_known) <= Counter(state.hands[1])
        assert snapshot.load(json.loads(json.dumps(snapshot.dump(state))), variant, secret) == state
