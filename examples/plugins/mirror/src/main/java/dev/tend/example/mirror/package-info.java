/** An example of a GAPI. It sees only the API. */
package dev.tend.example.mirror;
