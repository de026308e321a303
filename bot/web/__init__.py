"""The routes: public pages, the dashboard, the API and the demo."""
