"""Joint LU-DST (Rastogi, Gupta and Hakkani-Tür, 2018). Sections and equations are numbered as there."""
