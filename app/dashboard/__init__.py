"""The Streamlit dashboard. It reads published builds through the public API alone."""
