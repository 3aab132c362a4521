package dev.tend.service.template.runtime;

/** The {@code name=value} in a call. */
public record NamedArgument(String name, Object value) {}
