#pragma once

#include <string>
#include <vector>

namespace stridescope::scene {

// A way to write one step of packing. It follows `token_prelude`, and `stories` lists the kinds that it must give.
struct TokenProgram {
  std::string code;
  std::string stories;
};

// Every id is 1000 times its sequence's number from 1, plus its time. So is each first feature of `hidden`.
inline std::string token_prelude(const std::string& lengths) {
  return "import torch.nn.functional as F\nlengths = " + lengths +
         "\nB, T, N = len(lengths), max(lengths), sum(lengths)\n"
         "docs = [torch.arange(n) + 1000 * (i + 1) for i, n in enumerate(lengths)]\n"
         "ids = torch.tensor([d.tolist() + [0] * (T - len(d)) for d in docs])\n"
         "hidden = ids[..., None] * torch.ones(3)\n"
         "sizes = torch.tensor(lengths)\n";
}

inline std::vector<TokenProgram> token_programs() {
  const std::string mask = "mask = ids != 0\n";
  const std::string picked = mask + "at = mask.flatten().nonzero().flatten()\n";
  const std::string unpadded = picked + "flat = hidden.view(B * T, 3)[at]\n";
  const std::string joined = "flat = torch.cat(docs)\n";
  const std::string owner = joined + "owner = torch.arange(B).repeat_interleave(sizes)\n";
  return {
      {mask + "flat = ids[mask]", "mask join"},
      {"keep = torch.arange(T) < sizes[:, None]\nflat = hidden[keep]", "mask join"},
      {"is_pad = ids == 0\nflat = ids[~is_pad]", "mask join"},
      {"attention_mask = (ids > 0).long()\nflat = ids.masked_select(attention_mask.bool())", "mask join"},
      {picked + "flat = hidden.flatten(0, 1).index_select(0, at)", "mask join"},
      {picked + "flat = hidden.view(-1, 3).gather(0, at[:, None].expand(-1, 3))", "mask join"},
      {mask + "flat = ids[mask.nonzero(as_tuple=True)]", "mask join"},
      {mask + "flat = torch.cat([hidden[i, :n] for i, n in enumerate(lengths)])", "mask join"},
      {mask + "flat = ids[mask]\nback = torch.zeros_like(ids)\nback[mask] = flat", "mask join back"},
      {unpadded + "back = torch.zeros(B * T, 3)\nback[at] = flat", "mask join back"},
      {unpadded + "back = torch.zeros(B * T, 3).index_copy(0, at, flat)", "mask join back"},
      {unpadded + "back = torch.zeros(B, T, 3).masked_scatter(mask[..., None], flat)", "mask join back"},
      {"cu_seqlens = F.pad(sizes.cumsum(0), (1, 0)).int()", "boundaries"},
      {joined + "ends = torch.zeros(B + 1, dtype=torch.long)\nends[1:] = sizes.cumsum(0)", "join boundaries"},
      {"x = torch.cat([d.float() for d in docs])\ncu = torch.cat([torch.tensor([0]), sizes.cumsum(0)])",
       "join boundaries"},
      {joined + "steps = torch.cat([torch.arange(n) for n in lengths])[None]", "join positions"},
      {owner + "allowed = (owner[:, None] == owner).tril()", "join attention attention"},
      {joined + "blocks = torch.block_diag(*[torch.ones(n, n).tril() for n in lengths]).bool()\n"
                "bias = torch.zeros(N, N).masked_fill(~blocks, -torch.inf)",
       "join attention attention"},
      {mask + "allowed = torch.ones(T, T).tril().bool() & mask[:, None, None, :]", "mask attention"},
      {joined + "rows = F.pad(flat, (0, -N % 3)).view(-1, 3)", "join fill"},
      {joined + "rows = torch.stack(flat[:N // 3 * 3].split(3))", "join fill"},
      {"bins = [torch.cat(docs[:2]), torch.cat(docs[2:])]\n"
       "packed = torch.stack([F.pad(b, (0, 2 * T * B - len(b))) for b in bins])",
       "fill"},
      {"left = torch.stack([F.pad(d, (T - len(d), 0)) for d in docs])\nmask = left != 0\n"
       "position_ids = (mask.cumsum(1) - 1).clamp(min=0)",
       "fill mask positions"},
      {"full = torch.arange(B * 6).view(B, 1, 6, 1) % 6 + 1000. * torch.arange(1, B + 1).view(B, 1, 1, 1)\n"
       "k = full[:, :, :3]\nfor t in range(3, 5): k = torch.cat([k, full[:, :, t:t + 1]], dim=2)",
       "cache cache"},
      {"batch, real = torch.zeros(B, T).long(), torch.zeros(B, T).bool()\n"
       "for i, d in enumerate(docs): batch[i, :len(d)], real[i, :len(d)] = d, True\nflat = batch[real]",
       "fill mask join"},
      {"rows = torch.zeros(2, N).long()\nat = [0, 0]\n"
       "for i, d in enumerate(docs):\n  r = min(i // 2, 1)\n  rows[r, at[r]:at[r] + len(d)] = d\n  at[r] += len(d)",
       "fill"},
      {"x = torch.cat([hidden[i, :n] for i, n in enumerate(lengths)])[None]\n"
       "m = torch.block_diag(*[torch.ones(n, n) for n in lengths]).bool()\n"
       "y = F.scaled_dot_product_attention(x, x, x, m)",
       "join attention"},
      {"cache = torch.zeros(B, 8, 1)\nfirst = 1000. * torch.arange(1, B + 1).view(B, 1, 1)\n"
       "cache[:, torch.arange(2)] = first + torch.arange(2).view(2, 1)\ncache.index_copy_(1, torch.tensor([2]), first "
       "+ 2)",
       "cache cache"},
      {"k = torch.zeros(B, 8, 2)\nfirst = 1000. * torch.arange(1, B + 1).view(B, 1, 1)\n"
       "for t in range(2): k[:, t:t + 1] = first + t",
       "cache cache"},
      {"cache = torch.zeros(B, 8, 2)\nfirst = 1000. * torch.arange(1, B + 1).view(B, 1, 1)\n"
       "for t in range(2): cache[:, t:t + 1] = first + t",
       "cache cache"},
  };
}

}  // namespace stridescope::scene
