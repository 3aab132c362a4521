/**
 * Reads Ansible's inventories, and gives a graph the variables of its hosts. It depends on the API,
 * the kit, {@code input}, {@code syntax} and {@code value}.
 */
@NullMarked
package dev.tend.gapi.yaml.inventory;

import org.jspecify.annotations.NullMarked;
