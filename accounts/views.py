from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from accounts.forms import PreferencesForm
from accounts.inbox import mark_read
from accounts.web import PlayerRequest

NOTICES_PER_PAGE = 30


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: PlayerRequest) -> HttpResponse:
    form = PreferencesForm(request.POST if request.method == "POST" else None, instance=request.user)
    if form.is_valid():
        form.save(commit=False).save(update_fields=list(form.fields))
        messages.success(request, "Your preferences are saved.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})


@login_required
@require_safe
def inbox(request: PlayerRequest) -> HttpResponse:
    page = Paginator(request.user.notices.order_by("-pk"), NOTICES_PER_PAGE).get_page(request.GET.get("page"))
    notices = list(page)  # read before marking, so that new ones stand out this once
    mark_read(request.user, pk__in=[notice.pk for notice in notices])
    return render(request, "accounts/inbox.html", {"page": page, "notices": notices})
