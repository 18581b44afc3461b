"""Proofs that anyone can check. In reading order:

checker     the rules, and the program that has the last word. It imports nothing of ours
prover      a search that uses only those rules, and notes what each bound rests on
argument    the prover's work cut into tasks, and their notes joined into one argument
contents    the files of a certificate
folder      putting them in a folder, with nothing lost to a rival or a crash
"""
