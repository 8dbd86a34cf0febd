"""The plain interpreter. It defines what a rules file means."""

from ruleslawyer.interpreter import forms as forms
