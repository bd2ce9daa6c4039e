"""Every route. A view is for the organiser alone unless `access` marks it otherwise."""

from django.urls import URLPattern, URLResolver, path

from reva.web.views import doors, events

urlpatterns: list[URLPattern | URLResolver] = [
    path("", doors.home, name="home"),
    path("in/", doors.sign_in, name="sign-in"),
    path("out/", doors.sign_out, name="sign-out"),
    path("events/", events.index, name="events"),
]
