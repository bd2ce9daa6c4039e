"""Unmarked views, and so for the organiser alone."""

from django.urls import path

from reva.web.analysis.views import analyse, demo, jobs

urlpatterns = [
    path("demo/", demo.index, name="demo"),
    path("demo/<int:job>/", demo.sample, name="demo-sample"),
    path("analyse/", analyse.index, name="analyse"),
    path("analyse/<int:dataset>/", analyse.dataset, name="dataset"),
    path("analyse/<int:dataset>/delete/", analyse.delete, name="delete-dataset"),
    path("analyse/reports/<int:job>/", analyse.analysis, name="analysis"),
    path("analyse/reports/<int:job>/page/", analyse.report, name="analysis-report"),
    path("analyse/reports/<int:job>/download.<slug:ending>", analyse.output, name="analysis-output"),
    path("jobs/<int:job>/delete/", jobs.delete, name="delete-job"),
]
