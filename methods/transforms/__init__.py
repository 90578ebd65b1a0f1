"""Methods that turn one embedding into another."""
