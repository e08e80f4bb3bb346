from django import template

from games.home.cost import cost_in_words

register = template.Library()
register.filter("cost", cost_in_words)
