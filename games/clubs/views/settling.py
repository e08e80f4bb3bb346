from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.web import PlayerRequest
from games.clubs import access, settling
from games.clubs.views.common import for_members
from ginricky.lib.refusals import Refused
from ginricky.lib.web import shows_a_form

_EARLIER = 12


@shows_a_form
@for_members
def page(request: PlayerRequest, club_id: int) -> HttpResponse:
    """Posted from the club's page it is among everyone, and from its own among those who are ticked."""
    player, refusal = request.user, ""
    club = access.membership_of(player, club_id).club
    others = [each.player for each in access.members_of(club).exclude(player=player) if each.player.is_active]
    ticked = others
    if request.method == "POST":
        if is_chosen := "chosen" in request.POST:
            ticked = [each for each in others if str(each.pk) in request.POST.getlist("players")]
        among = ticked if is_chosen else None
        try:
            return redirect(settling.propose(player=player, club_id=club_id, among=among, unless_open=True))
        except Refused as error:
            if not is_chosen:
                raise
            refusal = str(error)
    context = {
        "club": club,
        "others": others,
        "ticked": ticked,
        "refusal": refusal,
        "earlier": settling.nettings_of(club, player)[:_EARLIER],
    }
    return render(request, "clubs/settle.html", context)
