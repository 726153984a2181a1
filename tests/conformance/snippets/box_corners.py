import torch
boxes = torch.tensor([[0., 0., 2., 2.], [1., 1., 3., 4.]])
x0, y0, x1, y1 = boxes.unbind(-1)
print(torch.stack([(x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0], dim=-1))
lt = torch.max(boxes[:, None, :2], boxes[:, :2])
wh = (torch.min(boxes[:, None, 2:], boxes[:, 2:]) - lt).clamp(min=0)
print(wh.prod(2))
boxes[:, [0, 2]] = 5 - boxes[:, [2, 0]]
print(boxes)
