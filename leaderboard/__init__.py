def refresh(store): pass
