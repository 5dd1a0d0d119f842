def start(job):
    try:
        job.start()
    except Exception:
        pass


def save(job):
    try:
        job.save()
    except Exception:
        pass
