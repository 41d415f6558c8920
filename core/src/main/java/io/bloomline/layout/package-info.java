/** Each way to arrange a filter's bits: a layout that describes and sizes it, and a kernel that reads and sets it. */
package io.bloomline.layout;
