// The tag with automatic placement.
import "./tag.js";
