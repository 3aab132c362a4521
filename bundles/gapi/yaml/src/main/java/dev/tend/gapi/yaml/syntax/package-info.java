/**
 * Reads YAML and JSON text into a tree that remembers where everything was written. It knows
 * nothing of resources, and is the only package that sees the parsing libraries.
 */
@NullMarked
package dev.tend.gapi.yaml.syntax;

import org.jspecify.annotations.NullMarked;
