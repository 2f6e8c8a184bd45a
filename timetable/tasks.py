from django.db import connection

from timetable import celery
from timetable.services import searching


@celery.app.task(name=celery.GENERATE)
def generate(run_id: int) -> None:
    try:
        searching.carry_out(run_id)
    finally:
        celery.clear_delivered()
        connection.close()  # the next run may be days away
