# Renders the same template under Python's rules.
vars: !ansible defaults.yml
resources:
  file: [{name: /b, content: !template input.j2}]
