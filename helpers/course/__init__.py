"""The learner's course directory, its JupyterLab, notebook authoring and the website."""

lazy from .authoring import IGNORE_OUTPUT_TAG, refresh_notebooks
lazy from .installation import WARM_UP_CODE, install_course, start_course
lazy from .jupyter import KERNELSPEC, WIDGET_MIME_TYPE, WIDGET_PLACEHOLDER, create_kernel_manager
lazy from .pages import is_generated_page
lazy from .paths import CONTENT_DIRECTORY, NOTEBOOK_DIRECTORIES, PACKAGE_DIRECTORY, list_notebooks
lazy from .website.builder import build_website
lazy from .website.markdown import render_formula, render_markdown

__all__ = [
    "CONTENT_DIRECTORY",
    "IGNORE_OUTPUT_TAG",
    "KERNELSPEC",
    "NOTEBOOK_DIRECTORIES",
    "PACKAGE_DIRECTORY",
    "WARM_UP_CODE",
    "WIDGET_MIME_TYPE",
    "WIDGET_PLACEHOLDER",
    "build_website",
    "create_kernel_manager",
    "install_course",
    "is_generated_page",
    "list_notebooks",
    "refresh_notebooks",
    "render_formula",
    "render_markdown",
    "start_course",
]
