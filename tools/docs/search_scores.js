// Ranks search results. Someone who pastes an error message should get its section first, and
// Sphinx by itself ranks that section no higher than any page with the same words.
var Scorer = {
  score: ([page, title, anchor, description, score]) => {
    const isHeading = anchor !== "" && description === null;
    return score + (isHeading ? 20 : 0) + (page === "docs/troubleshooting" ? 5 : 0);
  },

  // Sphinx needs these too, and they have its default values.
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};
