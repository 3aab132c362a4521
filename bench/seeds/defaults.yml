mode: 0644
url: "http://{{ word }}:{{ n }}/"
