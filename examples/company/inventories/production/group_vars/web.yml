# web07 has 198.51.100.107.
address: "198.51.100.{{ 100 + inventory_hostname_short[3:] | int }}"
