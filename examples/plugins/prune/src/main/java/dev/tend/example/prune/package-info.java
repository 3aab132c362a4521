/** An example of a kind. It sees only the API. */
package dev.tend.example.prune;
