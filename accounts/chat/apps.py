from django.apps import AppConfig


class ChatConfig(AppConfig):
    name = "accounts.chat"
