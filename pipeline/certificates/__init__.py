"""Proofs that anyone can check. In reading order:

checker        the rules, and the program that has the last word. It imports nothing of ours
prover         a search that uses only those rules, and the argument that its notes make
certificate    the files of a certificate, and putting them in a folder
"""
