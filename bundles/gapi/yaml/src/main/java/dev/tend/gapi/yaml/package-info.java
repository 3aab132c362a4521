/**
 * The YAML GAPI: turns a graph file and its includes into resources and edges. Start at {@link
 * dev.tend.gapi.yaml.YamlGraphReader}. It depends on the API, the template service and the packages
 * below it.
 */
@NullMarked
package dev.tend.gapi.yaml;

import org.jspecify.annotations.NullMarked;
