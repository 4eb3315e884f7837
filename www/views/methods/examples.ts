// The worked examples that the editor starts from.
import codebook from "./examples/codebook.js?raw";
import colourLayout from "./examples/colour-layout.js?raw";
import dominantColours from "./examples/dominant-colours.js?raw";
import edges from "./examples/edges.js?raw";
import histogram from "./examples/histogram.js?raw";
import meanColour from "./examples/mean-colour.js?raw";

export const EXAMPLES = {
  "Mean colour": meanColour,
  "Colour layout": colourLayout,
  "Histogram intersection": histogram,
  "Edge directions": edges,
  "Dominant colours": dominantColours,
  "My LBG": codebook,
};
