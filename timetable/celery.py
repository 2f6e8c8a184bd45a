"""The Celery application. The database is the truth about a run; the broker only wakes a worker."""

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError
from kombu.transport import sqlalchemy

GENERATE = "timetable.generate"
RUNS, SHORT_JOBS = QUEUES = "runs", "short-jobs"

app = Celery("timetable")
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,  # the sweeper sends again; a page must not wait for the broker
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    worker_prefetch_multiplier=1,
    worker_cancel_long_running_tasks_on_connection_loss=False,  # a search needs no broker
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={
            "max_retries": 0,
            "socket_timeout": 2,
            "socket_connect_timeout": 2,
        },
        worker_disable_prefetch=True,
    )
else:
    app.conf.broker_url = f"sqla+sqlite:///{settings.DATA_DIR / 'broker.sqlite3'}"
    sqlalchemy.Transport.polling_interval = 0.1  # this transport refuses it as an option


def prepare_embedded_broker() -> None:
    """Or workers that start together would race to create its tables."""
    if not settings.REDIS_URL:
        with app.connection() as connection:
            for queue in QUEUES:
                connection.default_channel.queue_declare(queue)


def clear_delivered() -> None:
    """The embedded broker only hides a message that it has delivered."""
    if not settings.REDIS_URL:
        with app.connection() as connection:
            channel = connection.default_channel
            channel.session.query(channel.message_cls).filter_by(visible=False).delete()
            channel.session.commit()


def broker_answers() -> bool:
    try:
        with app.connection() as connection:
            connection.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True
