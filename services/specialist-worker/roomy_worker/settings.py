from roomy_core.settings import ServiceSettings


class WorkerSettings(ServiceSettings):
    chat_slots: int = 64
    book_slots: int = 8
