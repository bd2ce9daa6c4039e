from django.urls import path

from reva.web.deciding import views

urlpatterns = [
    path("events/<int:event>/decide/", views.for_event, name="event-decide"),
    path("analyse/reports/<int:job>/decide/", views.for_analysis, name="analysis-decide"),
    path("decisions/<int:decision>/", views.detail, name="decision"),
    path("decisions/<int:decision>/page/", views.report, name="decision-report"),
    path("decisions/<int:decision>/delete/", views.delete, name="delete-decision"),
    path("decisions/<int:decision>/files/<str:name>", views.document, name="decision-document"),
    path("feedback/", views.feedback, name="feedback"),
]
