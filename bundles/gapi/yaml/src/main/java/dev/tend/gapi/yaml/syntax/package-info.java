/**
 * Parses YAML and JSON into nodes that know where they were written. It knows nothing of resources,
 * and depends on the API, the kit and SnakeYAML.
 */
@NullMarked
package dev.tend.gapi.yaml.syntax;

import org.jspecify.annotations.NullMarked;
