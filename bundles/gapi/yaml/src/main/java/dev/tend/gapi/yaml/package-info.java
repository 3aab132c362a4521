/**
 * The YAML front end: turns a graph file and what it includes into resources and edges. Start at
 * {@link dev.tend.gapi.yaml.YamlGapi}. Depends on the API and on the packages below this one.
 */
@NullMarked
package dev.tend.gapi.yaml;

import org.jspecify.annotations.NullMarked;
