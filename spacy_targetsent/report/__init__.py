"""One self-contained HTML page about the results of `analyze`.

`results` reads the files, `store` makes each target's opinions of them, `findings` counts those,
and `page` and `figures` write the findings for people and for programs.
"""
