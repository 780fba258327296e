"""SUMBT (Lee, Lee and Kim, 2019) and its three baselines. Equations are numbered as in the paper."""
