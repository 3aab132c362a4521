package dev.tend.service.template.runtime;

/** What {@code a if b} gives when b is false. It is undefined, yet prints as empty text. */
public enum OmittedValue {
  OMITTED
}
