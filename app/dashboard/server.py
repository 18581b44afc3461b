"""What `streamlit run` serves: the pages, behind our guard.

The guard also keeps a foreign origin from reaching Streamlit's own check, which would ask a service
on the internet for this machine's address.
"""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from wordle_pipeline.base.loopback import OwnPagesOnly

app = st.App(Path(__file__).with_name("main.py"), middleware=[Middleware(OwnPagesOnly)])
