"""Every route. A view is for the organiser alone unless `access.audience` marks it otherwise."""

from django.urls import include, path

from reva.web.access import views

urlpatterns = [
    path("", views.home, name="home"),
    path("in/", views.sign_in, name="sign-in"),
    path("out/", views.sign_out, name="sign-out"),
    path("out/others/", views.sign_out_others, name="sign-out-others"),
    path("", include("reva.web.events.urls")),
    path("", include("reva.web.analysis.urls")),
    path("", include("reva.web.deciding.urls")),
]
