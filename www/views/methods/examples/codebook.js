// The second paper's method: 16 codevectors of 12 numbers. As it stands, it scores just as "LBG codebook" does.
function describe(picture) {
  return lbg(picture, 16);
}
